package dev.pannier.load;

import dev.pannier.collect.VersionSource;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.stage.PendingVersions;
import dev.pannier.load.stage.Stage;
import java.util.function.BiFunction;

/** Where a load gets its versions. */
interface Staging {
  Staging FROM_PSA = new Staging() {};

  /** The plan to follow, given the one that the warehouse's state calls for. */
  default LoadPlan adapt(LoadPlan plan) {
    return plan;
  }

  /** Runs the work that reads the versions. When this returns, all of them are in the PSA. */
  default Stage.Staged run(
      LoadContext load, BiFunction<LoadContext, VersionSource, Stage.Staged> work) {
    try (PendingVersions versions = new PendingVersions(load.plan(), load.warehouse())) {
      return work.apply(load, versions);
    }
  }
}
