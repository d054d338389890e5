package dev.pannier.alert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.io.PrivateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The alerts' state, in a local file so that it works when the warehouse does not. The file is
 * replaced whole, under a lock that other processes respect.
 */
final class AlertFile {
  private static final Logger LOG = LoggerFactory.getLogger(AlertFile.class);

  /** A file lock belongs to the whole process, so its threads must take turns by themselves. */
  private static final Map<Path, Object> TURNS = new ConcurrentHashMap<>();

  private final Path folder;
  private final Path file;

  /** The state while it cannot be written. A full disk is just when alerts are needed. */
  private volatile @Nullable AlertState unsaved;

  AlertFile(Path dataFolder) {
    this.folder = dataFolder.resolve("alerts");
    this.file = folder.resolve("state.json");
  }

  AlertState read() {
    AlertState held = unsaved;
    if (held != null) {
      return held.copy();
    }
    try {
      if (Json.MAPPER.readTree(Files.readAllBytes(file)) instanceof ObjectNode json) {
        return new AlertState(json);
      }
    } catch (NoSuchFileException e) {
      LOG.trace("no alert has gone out yet");
    } catch (IOException e) {
      LOG.debug("cannot read {}, so alerts begin afresh: {}", file, e.toString());
    }
    return new AlertState(Json.object());
  }

  /** Applies a change. It is tried on a copy first, since most runs change nothing. */
  void update(Consumer<AlertState> change) {
    AlertState before = read();
    AlertState trial = before.copy();
    change.accept(trial);
    if (!trial.json().equals(before.json())) {
      exclusively(
          "state",
          () -> {
            AlertState state = read();
            change.accept(state);
            write(state);
          });
    }
  }

  private void write(AlertState state) {
    try {
      Path next = Files.writeString(folder.resolve("state.next"), state.json().toPrettyString());
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
      unsaved = null;
    } catch (IOException e) {
      LOG.warn(
          "cannot write {}, so an alert may be sent twice: {}. Make room, or make it writable.",
          file,
          e.toString());
      unsaved = state;
    }
  }

  /** Works while no other thread or process does under this name. */
  void exclusively(String name, Runnable work) {
    Path path = folder.resolve(name + ".lock");
    synchronized (TURNS.computeIfAbsent(path, any -> new Object())) {
      try (FileChannel lock = lock(path)) {
        work.run();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private @Nullable FileChannel lock(Path path) throws IOException {
    FileChannel channel = null;
    try {
      PrivateFolder.create(folder);
      channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      channel.lock();
    } catch (IOException e) {
      LOG.debug("cannot lock {}: {}", path, e.toString());
    }
    return channel;
  }
}
