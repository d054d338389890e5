package dev.pannier.format.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.ReadOptions;
import dev.pannier.config.ReadOptions.Format;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.MeteredInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.csv.CsvFile;
import dev.pannier.format.fixed.FixedWidthFile;
import dev.pannier.format.json.JsonFile;
import dev.pannier.format.parquet.ParquetFile;
import dev.pannier.format.xlsx.WorkbookFile;
import dev.pannier.format.xml.XmlFile;
import dev.pannier.io.Json;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A file or a zip's member, in the one format that it has. */
record FileContent(FileBytes bytes, FileName name) {
  /**
   * @param lineEnd whether the last line is ended, or null for a format without lines
   * @param envelope what an XML document holds beside its records
   */
  record Outcome(Spelling spelling, @Nullable Boolean lineEnd, JsonNode envelope) {
    Outcome(Spelling spelling) {
      this(spelling, null, Json.object());
    }
  }

  /** What parts columns in a header that has none of the usual delimiters. */
  private static final Pattern OTHER_SEPARATOR = Pattern.compile("\\S[~^¦§\\p{Cntrl}&&\\V]\\S");

  private static final Pattern PADDING = Pattern.compile("\\S\\s{2,}\\S");

  /** Unlike the comma of a name such as "Last, first". */
  private static final Pattern QUOTED_DELIMITER = Pattern.compile("\\S[,;]\\S");

  /** Hands the reader the content, which is unpacked if the name says that it is gzipped. */
  static <T> T open(FileBytes stored, FileName name, IOFunction<FileContent, T> reader)
      throws IOException {
    try {
      if (!name.gzipped()) {
        return reader.apply(new FileContent(stored, name));
      }
      FileKind kind = FileKind.of(stored);
      if (kind != FileKind.GZIP) {
        throw kind.insteadOf("compressed with gzip");
      }
      return stored.asAnyFile(
          path -> reader.apply(new FileContent(new FileBytes.Gzipped(path), name)));
    } catch (ZipException | EOFException e) {
      throw new MalformedInput(0, "the compressed data is damaged or cut off", e);
    }
  }

  Outcome read(ReadContext context, Consumer<Entry> entries) throws IOException {
    Format format = format(context.options());
    return switch (format) {
      case CSV, TSV, FIXED, JSON, JSONL, XML -> readText(format, context, entries);
      case XLSX, XLS ->
          new Outcome(bytes.asFile(path -> WorkbookFile.read(path, format, context, entries)));
      case PARQUET -> new Outcome(bytes.asFile(path -> ParquetFile.read(path, context, entries)));
    };
  }

  /**
   * The format that the name or the options give, unless the content is plainly another. Systems
   * call anything `.xls` that Excel opens, so a workbook goes by its content.
   */
  private Format format(ReadOptions options) throws IOException {
    Format stated = name.requireFormat(options);
    FileKind kind = FileKind.of(bytes);
    return switch (stated) {
      case CSV, TSV -> kind.require(stated, "delimited text", FileKind.TEXT);
      case FIXED -> kind.require(stated, "text in fixed widths", FileKind.TEXT);
      case JSON, JSONL -> kind.require(stated, "JSON", FileKind.JSON, FileKind.TEXT);
      case XML ->
          kind.require(stated, "XML with records", FileKind.XML, FileKind.HTML_PART, FileKind.TEXT);
      case PARQUET -> kind.require(stated, "a Parquet file", FileKind.PARQUET);
      case XLSX, XLS ->
          kind == FileKind.XLS
              ? Format.XLS
              : kind == FileKind.TEXT && stated == Format.XLS
                  ? Format.TSV
                  : kind.require(
                      Format.XLSX, "an " + stated + " workbook", FileKind.XLSX, FileKind.ZIP);
    };
  }

  private Outcome readText(Format format, ReadContext context, Consumer<Entry> entries)
      throws IOException {
    Charset encoding = encoding(format, context.options());
    try {
      if (format != Format.XML) {
        return readLines(format, encoding, context, entries);
      }
      XmlFile.Result result =
          XmlFile.read(bytes::open, input -> decode(input, encoding, true), context, entries);
      return new Outcome(result.spelling(), null, result.envelope());
    } catch (CharacterCodingException e) {
      if (FileKind.isBinary(bytes)) {
        throw new MalformedInput(
            0,
            "this is not text, but binary or encrypted data. Deliver it in a format that can be"
                + " read, or set include to leave such files alone",
            e);
      }
      throw new MalformedInput(
              firstUndecodableLine(encoding),
              "this is not %s text. Set encoding to what the file is written in, such as windows-1252"
                  .formatted(encoding),
              e)
          .settledBy("encoding");
    }
  }

  private Outcome readLines(
      Format format, Charset encoding, ReadContext context, Consumer<Entry> entries)
      throws IOException {
    try (MeteredInput meter = new MeteredInput(bytes.open());
        LineEndReader text = new LineEndReader(decode(meter, encoding, true))) {
      Spelling spelling =
          switch (format) {
            case JSON -> new JsonFile(context, entries).readDocument(text, meter);
            case JSONL -> new JsonFile(context, entries).readLines(text, meter);
            case FIXED -> FixedWidthFile.read(text, text::endsWithLineEnd, meter, context, entries);
            default -> CsvFile.read(text, meter, name.usualDelimiter(format), context, entries);
          };
      if (format == Format.CSV || format == Format.TSV) {
        refuseUnsplit(spelling, context.options());
      }
      return new Outcome(
          spelling, format == Format.JSON ? null : text.endsWithLineEnd(), Json.object());
    }
  }

  private Charset encoding(Format format, ReadOptions options) throws IOException {
    Charset stated = options.encoding() != null ? options.encoding() : bytes.announcedEncoding();
    if (stated != null) {
      return stated;
    }
    return format == Format.XML ? XmlFile.declaredEncoding(FileKind.opening(bytes)) : UTF_8;
  }

  /** Text that is laid out some other way reads as a table of one column. */
  private void refuseUnsplit(Spelling spelling, ReadOptions options) {
    if (options.delimiter() != null || spelling.fields().size() != 1) {
      return;
    }
    String header = spelling.fields().get(0);
    if (QUOTED_DELIMITER.matcher(header).find()) {
      throw new MalformedInput(
              "the whole header is one field, as when a spreadsheet has put each line in quotes."
                  + " Deliver the original export, or set delimiter if it has one column")
          .settledBy("delimiter");
    }
    if (OTHER_SEPARATOR.matcher(header).find()
        || (name.isVague() && PADDING.matcher(header).find())) {
      throw new MalformedInput(
              "it has no usual delimiter, but seems to have several columns. Set delimiter, or"
                  + " format: fixed and widths")
          .settledBy("delimiter");
    }
  }

  private static Reader decode(InputStream input, Charset encoding, boolean strictly)
      throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(input)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : encoding;
    return strictly
        ? new InputStreamReader(marked, charset.newDecoder())
        : new InputStreamReader(marked, charset);
  }

  /** A strict decoder works ahead of the parser and does not say where it stopped. */
  private long firstUndecodableLine(Charset encoding) throws IOException {
    try (LineNumberReader text = new LineNumberReader(decode(bytes.open(), encoding, false))) {
      for (int character = text.read(); character >= 0; character = text.read()) {
        if (character == '\ufffd') {
          return text.getLineNumber() + 1L;
        }
      }
    }
    return 0;
  }
}
