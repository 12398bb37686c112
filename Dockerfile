FROM oven/bun:1.5 AS build
WORKDIR /source
COPY . .
RUN bun install --frozen-lockfile && bun pm pack --filename /tmp/solera.tgz

FROM oven/bun:1.5-slim
WORKDIR /opt/solera
COPY --from=build /tmp/solera.tgz .
RUN echo '{}' > package.json && bun add ./solera.tgz && install --directory --owner bun /data
ENV PATH=/opt/solera/node_modules/.bin:$PATH
USER bun
WORKDIR /data
VOLUME /data
EXPOSE 8099 9000
ENTRYPOINT ["solera"]
CMD ["start", "--host", "0.0.0.0", "--config", "/etc/solera.properties"]
