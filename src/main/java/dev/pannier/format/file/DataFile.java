package dev.pannier.format.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.ReadOptions;
import dev.pannier.config.ReadOptions.Format;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.MeteredInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.csv.CsvFile;
import dev.pannier.format.json.JsonFile;
import dev.pannier.format.parquet.ParquetFile;
import dev.pannier.format.xlsx.WorkbookFile;
import dev.pannier.io.Limits;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A file of records in any format that Pannier reads. */
public final class DataFile {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Workbooks and Parquet are compressed already, so gzip gains little on a real one. */
  private static final int MAX_INFLATION = 100;

  private static final Map<String, Format> EXTENSIONS =
      Map.of(
          "csv", Format.CSV,
          "tsv", Format.TSV,
          "json", Format.JSON,
          "jsonl", Format.JSONL,
          "ndjson", Format.JSONL,
          "xlsx", Format.XLSX,
          "xlsm", Format.XLSX,
          "parquet", Format.PARQUET);

  private final Path path;
  private final ReadContext context;
  private final String lowerName;

  private @Nullable Boolean lineEnd;

  public DataFile(Path path, ReadContext context) {
    this(path, path.getFileName().toString(), context);
  }

  /** A file whose format is given by another name than it has now. */
  public DataFile(Path path, String name, ReadContext context) {
    this.path = path;
    this.context = context;
    this.lowerName = name.toLowerCase(Locale.ROOT);
  }

  /**
   * Streams the file's entries, and returns how it spelled its values. Entries may have been handed
   * over by the time a fault shows, so keep none after an exception.
   *
   * @throws MalformedInput if the content is at fault
   * @throws IOException if the disk is
   */
  public Spelling read(Consumer<Entry> entries) throws IOException {
    Format format = format();
    if (Files.size(path) == 0) {
      throw MalformedInput.empty();
    }
    try {
      return switch (format) {
        case CSV, TSV, JSON, JSONL -> readText(format, entries);
        case XLSX, PARQUET -> readBinary(format, entries);
      };
    } catch (CharacterCodingException e) {
      throw new MalformedInput(
          firstUndecodableLine(),
          "this is not %s text. Set encoding to what the file is written in, such as windows-1252"
              .formatted(encoding()),
          e);
    } catch (ZipException | EOFException e) {
      throw new MalformedInput(0, "the compressed data is damaged or cut off", e);
    }
  }

  /** Whether the last line that was read is ended, or null for a format without lines. */
  public @Nullable Boolean lineEnd() {
    return lineEnd;
  }

  /** Whether a file of this name is a table of cells, as far as can be told without reading it. */
  public static boolean hasCells(String name, ReadOptions options) {
    Format format = format(name.toLowerCase(Locale.ROOT), options);
    return format == Format.CSV || format == Format.TSV || format == Format.XLSX;
  }

  private static @Nullable Format format(String lowerName, ReadOptions options) {
    String name = lowerName.replaceFirst("\\.gz$", "");
    return options.format() != null
        ? options.format()
        : EXTENSIONS.get(name.substring(name.lastIndexOf('.') + 1));
  }

  private Format format() {
    Format format = format(lowerName, context.options());
    if (format == null) {
      throw new MalformedInput(
          "its extension is none of .%s. Set format to read such files, or include to leave them alone"
              .formatted(String.join(", .", new TreeSet<>(EXTENSIONS.keySet()))));
    }
    return format;
  }

  private Spelling readText(Format format, Consumer<Entry> entries) throws IOException {
    try (MeteredInput meter = new MeteredInput(open());
        LineEndReader text = new LineEndReader(decode(meter, true))) {
      Spelling spelling =
          switch (format) {
            case JSON -> new JsonFile(context, entries).readDocument(text, meter);
            case JSONL -> new JsonFile(context, entries).readLines(text, meter);
            default ->
                CsvFile.read(text, meter, format == Format.TSV ? "\t" : ",", context, entries);
          };
      lineEnd = format == Format.JSON ? null : text.endsWithLineEnd();
      return spelling;
    }
  }

  /** These formats are read from their end, and DuckDB takes a name with * or [ for a pattern. */
  private Spelling readBinary(Format format, Consumer<Entry> entries) throws IOException {
    Path folder = Files.createTempDirectory("pannier");
    Path plain = folder.resolve("data");
    try {
      if (isGzipped()) {
        inflate(plain);
      } else {
        Files.createSymbolicLink(plain, path.toAbsolutePath());
      }
      return format == Format.XLSX
          ? WorkbookFile.read(plain, context, entries)
          : ParquetFile.read(plain, context, entries);
    } finally {
      Files.deleteIfExists(plain);
      Files.delete(folder);
    }
  }

  private void inflate(Path plain) throws IOException {
    try (InputStream input = open();
        OutputStream output = Files.newOutputStream(plain)) {
      IOUtils.copyLarge(input, output, 0, Limits.RECORD_BYTES + MAX_INFLATION * Files.size(path));
      if (input.read() >= 0) {
        throw new MalformedInput(
            "it inflates past the limit of " + MAX_INFLATION + " times its size");
      }
    }
  }

  private boolean isGzipped() {
    return lowerName.endsWith(".gz");
  }

  private InputStream open() throws IOException {
    if (!isGzipped()) {
      return Files.newInputStream(path);
    }
    FileChannel input = FileChannel.open(path);
    try {
      return new WholeGzip(input, BUFFER_BYTES);
    } catch (IOException e) {
      input.close();
      throw e;
    }
  }

  private Charset encoding() {
    return requireNonNullElse(context.options().encoding(), UTF_8);
  }

  private Reader decode(InputStream input, boolean strictly) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(input)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding();
    return strictly
        ? new InputStreamReader(bytes, charset.newDecoder())
        : new InputStreamReader(bytes, charset);
  }

  /** A strict decoder works ahead of the parser and does not say where it stopped. */
  private long firstUndecodableLine() throws IOException {
    try (LineNumberReader text = new LineNumberReader(decode(open(), false))) {
      for (int character = text.read(); character >= 0; character = text.read()) {
        if (character == '\ufffd') {
          return text.getLineNumber() + 1L;
        }
      }
    }
    return 0;
  }
}
