package dev.pannier.format.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.format.MalformedInput;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;

/** The ZIP archive of a workbook: its parts, and how they refer to each other. */
final class WorkbookArchive implements Closeable {
  /** How much of a part may be kept in memory, where it takes up to four times its XML. */
  static final long MAX_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 5;

  private static final int BUFFER_BYTES = 16 << 10;

  /** The end of the word mergeCell, as the last eight bytes that were read. */
  private static final long MERGE_CELL = ByteBuffer.wrap("ergeCell".getBytes(UTF_8)).getLong();

  /** The kind is the last word of the relationship's type, such as worksheet. */
  record Relationship(String id, String kind, String part) {}

  private final ZipFile zip;
  private final Map<String, ZipEntry> parts = new HashMap<>();

  WorkbookArchive(Path path) throws IOException {
    try {
      zip = new ZipFile(path.toFile(), ISO_8859_1);
    } catch (ZipException | EOFException e) {
      throw new MalformedInput(
          0,
          "this is not an XLSX workbook, or it is cut off or has a password; save it again as"
              + " .xlsx",
          e);
    }
    try {
      zip.stream().forEach(entry -> parts.put(partName(entry.getName()), entry));
    } catch (IllegalArgumentException undecodable) {
      zip.close();
      throw WorkbookXml.damaged(undecodable);
    }
  }

  /** Names of parts are the same in any case, and some writers separate them as Windows does. */
  private static String partName(String written) {
    String name = written.replace('\\', '/').replace("%20", " ").toLowerCase(Locale.ROOT);
    return name.startsWith("/") ? name.substring(1) : name;
  }

  boolean has(String part) {
    return parts.containsKey(part);
  }

  /** What a part refers to; for the empty name, what the archive itself does. */
  List<Relationship> relationships(String part) throws IOException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    List<Relationship> relationships = new ArrayList<>();
    try (WorkbookXml xml =
        openToKeep(folder + "_rels/" + part.substring(folder.length()) + ".rels")) {
      while (xml.nextChild(1, "Relationship")) {
        String type = xml.attribute("Type", "");
        String target = xml.attribute("Target", "");
        String path =
            FilenameUtils.normalize(target.startsWith("/") ? target : folder + target, true);
        if (path != null) {
          String kind = type.substring(type.lastIndexOf('/') + 1);
          relationships.add(new Relationship(xml.attribute("Id", ""), kind, partName(path)));
        }
      }
    }
    return relationships;
  }

  /** Opens a part that is streamed. */
  WorkbookXml open(String part) throws IOException {
    return new WorkbookXml(zip.getInputStream(entry(part)));
  }

  /** Opens a part whose content is kept in memory. */
  WorkbookXml openToKeep(String part) throws IOException {
    verify(part, MAX_KEPT_BYTES);
    return open(part);
  }

  /**
   * Checks a part against its checksum, and measures it as it inflates, since the size that an
   * archive states may be false.
   *
   * @return whether it may have merged cells, which spares other sheets a second parsing
   */
  boolean verify(String part, long maxBytes) throws IOException {
    ZipEntry entry = entry(part);
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[BUFFER_BYTES];
    long total = 0;
    long recent = 0;
    boolean merges = false;
    try (InputStream input = zip.getInputStream(entry)) {
      for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
        checksum.update(buffer, 0, count);
        for (int index = 0; index < count; index++) {
          recent = recent << 8 | (buffer[index] & 0xff);
          // A zero byte means UTF-16, in which the word looks different.
          merges |= recent == MERGE_CELL || buffer[index] == 0;
        }
        total += count;
        if (total > maxBytes) {
          throw tooLarge("texts inflate");
        }
      }
    }
    if (checksum.getValue() != entry.getCrc()) {
      throw WorkbookXml.damaged(null);
    }
    return merges;
  }

  static MalformedInput tooLarge(String what) {
    return new MalformedInput(
        "the workbook's %s past the limit of %s MB, a fifth of the heap. Save it as CSV, or raise -Xmx in JAVA_OPTS"
            .formatted(what, MAX_KEPT_BYTES >> 20));
  }

  private ZipEntry entry(String part) {
    ZipEntry entry = parts.get(part);
    if (entry == null) {
      throw WorkbookXml.damaged(null);
    }
    return entry;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
