// Pinot's JDBC driver against Solera. It prints what it reads, a line at a time.
import java.sql.*;

public class Example {
  public static void main(String[] arguments) throws SQLException {
    String controller = arguments[1];

    Connection connection = DriverManager.getConnection("jdbc:pinot://" + controller + "?useMultistageEngine=true");
    PreparedStatement statement = connection.prepareStatement("SELECT name FROM pets WHERE age > ? ORDER BY name");
    statement.setInt(1, 3);
    ResultSet pets = statement.executeQuery();
    while (pets.next()) System.out.println(pets.getString("name"));

    ResultSet pet = connection.createStatement().executeQuery("SELECT * FROM pets WHERE name = 'O''Hara'");
    pet.next();
    ResultSetMetaData shape = pet.getMetaData();
    for (int column = 1; column <= shape.getColumnCount(); column++) {
      System.out.println(shape.getColumnName(column) + " " + JDBCType.valueOf(shape.getColumnType(column)));
    }
    System.out.println(pet.getLong("chip") + " " + pet.getDouble("weight") + " " + pet.getBoolean("tame"));
    System.out.println(pet.getString("born"));

    DatabaseMetaData metadata = connection.getMetaData();
    ResultSet tables = metadata.getTables(null, null, "%", null);
    while (tables.next()) System.out.println("table " + tables.getString("TABLE_NAME"));
    ResultSet columns = metadata.getColumns(null, null, "pets", "%");
    while (columns.next()) System.out.println(columns.getString("COLUMN_NAME") + ": " + columns.getString("TYPE_NAME"));

    try {
      connection.createStatement().executeQuery("SELECT * FROM cats");
    } catch (SQLException failure) {
      System.out.println("has code 190: " + failure.getCause().getMessage().contains("190"));
    }
    connection.close();
    System.exit(0);
  }
}
