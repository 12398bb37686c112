// Pinot's Java client against Solera. It prints what it reads, a line at a time.
import org.apache.pinot.client.*;

public class Example {
  public static void main(String[] arguments) {
    String broker = arguments[0];
    String controller = arguments[1];

    Connection connection = ConnectionFactory.fromController(controller);
    ResultSet pets = connection.execute("SELECT name, age FROM pets ORDER BY age LIMIT 1").getResultSet(0);
    System.out.println(pets.getString(0, 0) + " is " + pets.getInt(0, 1));

    try (ResultCursor cursor = connection.openCursor("SELECT name FROM pets ORDER BY name", 2)) {
      while (cursor.hasNext()) {
        ResultSet page = cursor.next().getResultSet(0);
        for (int row = 0; row < page.getRowCount(); row++) System.out.println(page.getString(row, 0));
      }
    }

    try (ResultCursor cursor = connection.openCursor("SELECT name FROM pets ORDER BY name", 1)) {
      System.out.println(cursor.getTotalRows() + " rows, expired: " + cursor.isExpired());
      System.out.println(cursor.seekToPage(3).getResultSet(0).getString(0, 0));
      System.out.println(cursor.previous().getResultSet(0).getString(0, 0));
    }

    PreparedStatement statement = connection.prepareStatement("SELECT chip FROM pets WHERE name = ?");
    statement.setString(0, "O'Hara");
    System.out.println(statement.execute().getResultSet(0).getLong(0, 0));

    java.util.Properties properties = new java.util.Properties();
    properties.put("useMultistageEngine", "true");
    PinotClientTransport<?> transport =
        new JsonAsyncHttpPinotClientTransportFactory().withConnectionProperties(properties).buildTransport();
    Connection direct = ConnectionFactory.fromHostList(properties, java.util.List.of(broker), transport);
    ResultSetGroup joined = direct.executeAsync("SELECT count(*) FROM pets a JOIN pets b ON a.age < b.age").join();
    System.out.println(joined.getResultSet(0).getLong(0) + " pairs from " + joined.getBrokerResponse().getBrokerId().split("_")[0]);
    try {
      direct.execute("SELECT colour FROM pets");
    } catch (PinotClientException failure) {
      System.out.println("has code 710: " + failure.getMessage().contains("710"));
    }
    direct.close();
    connection.close();
    System.exit(0);
  }
}
