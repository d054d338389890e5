package dev.pannier.error;

import java.io.IOException;
import java.nio.file.Path;

/** This machine's disk is at fault, not the source: whatever was being read can be read again. */
public final class ScratchFailure extends Failure {
  public ScratchFailure(Path folder, IOException cause) {
    super(
        "cannot use scratch space in %s: %s. Free some space there, or make it writable."
            .formatted(folder, cause),
        cause);
  }
}
