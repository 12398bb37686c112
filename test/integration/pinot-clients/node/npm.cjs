// The npm package pinot-client against Solera. It prints what it reads, a line at a time.
const { ConnectionFactory } = require("pinot-client");

async function main(broker, controller) {
  const connection = await ConnectionFactory.fromController(controller);
  const { resultTable } = await connection.execute("pets", "SELECT max(age) FROM pets");
  console.log(resultTable.rows[0][0]);
  connection.close();

  const direct = ConnectionFactory.fromHostList([broker]);
  const failure = await direct.execute("pets", "SELECT colour FROM pets").catch((error) => error);
  console.log(failure.message.match(/CODE (\d+)/)[1]);
}

main(...process.argv.slice(2));
