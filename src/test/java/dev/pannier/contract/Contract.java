package dev.pannier.contract;

import dev.pannier.testing.TestProject;
import java.util.List;
import java.util.Map;

/** One subject of the contract, on a project whose route `t` reads a drop folder. */
interface Contract {
  TestProject project();

  default void route(String yaml) {
    project().fileRoute("t", yaml);
  }

  /** A route whose files are dated by their names. */
  default void datedRoute(String yaml) {
    project().fileRoute("t", "as_of: yyyy-MM-dd", yaml);
  }

  default void drop(String name, String... lines) {
    project().drop("t", name, String.join("\n", lines) + "\n");
  }

  default String run() {
    return project().run();
  }

  default String run(int exit) {
    return project().expect(exit, "run");
  }

  default void sql(String statements) {
    project().expect(0, "sql", statements);
  }

  default void assertRows(String query, String... expected) {
    project().assertRows(query, expected);
  }

  default List<String> columns(String table) {
    return project()
        .records("select * from " + table + " limit 1")
        .get(0)
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> !name.startsWith("_"))
        .toList();
  }
}
