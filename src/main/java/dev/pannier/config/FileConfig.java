package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A drop folder. */
@Variant("file")
public record FileConfig(
    @Key("The folder that files are dropped into.") String dir,
    @Key("A glob for the names to take, such as orders_*.csv.") @Nullable String include,
    @Key(value = "How long a file must have stayed unchanged before it is read.", otherwise = "5s")
        Duration settle,
    @Key("A marker file to wait for before reading.") @Nullable String doneFile,
    @Key(
            value = "Whether a loaded file moves under archive/ or gains .imported.",
            otherwise = "move")
        Archive archive,
    @Key("A pattern, such as yyyy-MM-dd, that finds the extract's date in the file's name.")
        @Nullable String asOf,
    @Key(value = "What makes a file the oldest.", otherwise = "modified") Order order,
    @Key("The zone of times that carry none.") @Nullable ZoneId timezone,
    @Key(value = "", inline = true) ReadOptions reading)
    implements SourceConfig {
  public enum Archive {
    MOVE,
    RENAME
  }

  public enum Order {
    MODIFIED,
    NAME
  }

  public FileConfig {
    InvalidKey.unlessTimePattern(asOf, "as_of");
  }
}
