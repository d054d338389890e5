package dev.pannier.format.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.ReadOptions;
import dev.pannier.config.ReadOptions.Format;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of records in any format that Pannier reads, or a zip of such files. */
public final class DataFile {
  private final FileBytes bytes;
  private final ReadContext context;
  private final FileName name;

  private FileContent.@Nullable Outcome outcome;

  public DataFile(Path path, ReadContext context) {
    this(path, path.getFileName().toString(), context);
  }

  /** A file whose format is given by another name than it has now. */
  public DataFile(Path path, String name, ReadContext context) {
    this(new FileBytes.Plain(path), FileName.of(name), context);
  }

  private DataFile(FileBytes bytes, FileName name, ReadContext context) {
    this.bytes = bytes;
    this.context = context;
    this.name = name;
  }

  /** Content in the stated format, such as a reply. Its first bytes say whether it is packed. */
  public static DataFile withoutName(FileBytes bytes, ReadContext context) throws IOException {
    FileKind kind = FileKind.of(bytes);
    ReadOptions options = context.options();
    boolean zip =
        options.member() != null || (kind == FileKind.ZIP && options.format() != Format.XLSX);
    return new DataFile(
        bytes, new FileName(zip ? "zip" : "", !zip && kind == FileKind.GZIP), context);
  }

  /**
   * Streams the file's entries, and returns how it spelled its values. Entries may have been handed
   * over by the time a fault shows, so keep none after an exception.
   *
   * @throws MalformedInput if the content is at fault
   * @throws IOException if the disk is
   */
  public Spelling read(Consumer<Entry> entries) throws IOException {
    outcome =
        name.isZip()
            ? bytes.asAnyFile(path -> ZipExtract.read(path, context, entries))
            : FileContent.open(bytes, name, content -> content.read(context, entries));
    return outcome.spelling();
  }

  /** Whether it is a zip or gzipped, and so cannot be cut off unnoticed. */
  public boolean isPacked() {
    return name.isZip() || name.gzipped();
  }

  /** Whether the last line that was read is ended, or null for a format without lines. */
  public @Nullable Boolean lineEnd() {
    return outcome == null ? null : outcome.lineEnd();
  }

  /** What an XML document that has been read holds beside its records. Empty for other formats. */
  public JsonNode envelope() {
    return requireNonNull(outcome).envelope();
  }

  /** Whether a file of this name is a table of cells, as far as can be told without reading it. */
  public static boolean hasCells(String name, ReadOptions options) {
    Format format = FileName.of(name).format(options);
    return format != null && format.hasCells();
  }
}
