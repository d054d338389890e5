package dev.pannier.record;

/** A line that says how far long work has come, and is overwritten by the next. */
public interface Progress {
  Progress SILENT = line -> {};

  void show(String line);
}
