package dev.pannier.source.kafka;

import dev.pannier.testing.Broker;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A broker for a class of tests, and a project for each of them. */
abstract class WithBroker {
  static Broker broker;
  TestProject project;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = new Broker();
  }

  @AfterAll
  static void stopBroker() throws Exception {
    broker.close();
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
  }
}
