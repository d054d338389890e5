package dev.pannier.contract;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every warehouse must do. A new one is a subclass of this, and of {@link HistoryProperties}.
 */
abstract class WarehouseContract
    implements CollectingContract,
        BulkContract,
        StrategyContract,
        ShapingContract,
        UnnestContract,
        RulesContract,
        QueueContract,
        LookupContract,
        SchemaContract {
  private TestProject project;

  abstract TestWarehouse warehouse();

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, warehouse());
  }

  @Override
  public TestProject project() {
    return project;
  }
}
