# A controller, a broker and two servers. docs/installing.md says how to start it.
x-node: &node
  build: .
  restart: unless-stopped
  configs:
    - source: settings
      target: /etc/solera.properties

services:
  controller:
    <<: *node
    hostname: controller
    command: controller --host 0.0.0.0 --config /etc/solera.properties
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["controller:/data"]
  broker:
    <<: *node
    hostname: broker
    command: broker --host 0.0.0.0 --config /etc/solera.properties --controller http://controller:9000
    ports: ["127.0.0.1:8099:8099"]
  server-1: &server
    <<: *node
    hostname: server-1
    command: server --host 0.0.0.0 --config /etc/solera.properties --controller http://controller:9000
    volumes: ["server-1:/data"]
  server-2:
    <<: *server
    hostname: server-2
    volumes: ["server-2:/data"]

configs:
  settings:
    content: |
      controller.admin.access.control.principals=admin
      controller.admin.access.control.principals.admin.password=${SOLERA_PASSWORD:?Choose a password for admin}
      solera.cluster.secret=${SOLERA_SECRET:?Choose a long random text}

volumes:
  controller:
  server-1:
  server-2:
