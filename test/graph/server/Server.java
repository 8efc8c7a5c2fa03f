import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.harness.Neo4j;
import org.neo4j.harness.Neo4jBuilders;

/** Serves an empty Neo4j on loopback, with passwords checked, until standard input is closed. */
public class Server {
  public static void main(String[] args) throws Exception {
    try (Neo4j server = Neo4jBuilders.newInProcessBuilder(java.nio.file.Path.of(args[0]))
        .withDisabledServer()
        .withConfig(GraphDatabaseSettings.auth_enabled, true)
        .withConfig(GraphDatabaseSettings.udc_enabled, false)
        .build()) {
      System.out.println("listening on " + server.boltURI());
      System.in.readAllBytes();
    }
  }
}
