package dev.pannier.routes;

import dev.pannier.common.Failure;
import dev.pannier.source.Arrivals;
import dev.pannier.source.file.DropFolder;
import java.nio.file.Files;
import java.util.List;

/** Sees the files that are ready in a drop folder. */
record FolderArrivals(DropFolder folder) implements Arrivals {
  @Override
  public List<?> waiting() {
    // A share that is no longer mounted would otherwise look like a quiet day.
    if (!Files.isDirectory(folder.path())) {
      throw new Failure("there is no folder " + folder.path());
    }
    return folder.readyFiles();
  }
}
