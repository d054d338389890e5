package dev.pannier.mend;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Both warehouses, and a way to look at all that they hold. */
@ParameterizedClass
@EnumSource(TestWarehouse.class)
abstract class ErasureFixture {
  @Parameter TestWarehouse warehouse;
  TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, warehouse);
  }

  String everything() {
    return project.everything();
  }
}
