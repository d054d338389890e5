package dev.pannier.format;

import dev.pannier.common.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Refuses a workbook that would not fit in memory, before the library reads any of it. */
final class WorkbookLimits {
  /** The library keeps a workbook's shared texts in memory, at up to four times their XML. */
  private static final long MAX_SHARED_TEXT_BYTES = Runtime.getRuntime().maxMemory() / 5;

  private static final int ROW_START = 'r' << 24 | 'o' << 16 | 'w' << 8 | ' ';
  private static final int ROW_END = 'r' << 24 | 'o' << 16 | 'w' << 8 | '>';
  private static final int TEXT_END = 's' << 16 | 'i' << 8 | '>';

  private WorkbookLimits() {}

  static void check(Path path) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile())) {
      for (ZipEntry part : zip.stream().toList()) {
        String name = part.getName().toLowerCase(Locale.ROOT);
        if (name.matches(
            ".*(worksheets/[^/]*|sharedstrings|styles|workbook|content_types.)\\.xml|.*\\.rels")) {
          try (InputStream input = zip.getInputStream(part)) {
            scan(input, name.contains("worksheets/") ? Long.MAX_VALUE : MAX_SHARED_TEXT_BYTES);
          }
        }
      }
    } catch (ZipException e) {
      throw new Malformed(
          0,
          "this is not an XLSX workbook, or it is cut off or has a password; save it again as"
              + " .xlsx",
          e);
    }
  }

  static boolean hasStyles(Path path) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile())) {
      return zip.stream()
          .anyMatch(part -> part.getName().toLowerCase(Locale.ROOT).endsWith("styles.xml"));
    }
  }

  /** Measures the part as it inflates, since the size that an archive states may be false. */
  private static void scan(InputStream input, long maxBytes) throws IOException {
    byte[] buffer = new byte[16 << 10];
    long total = 0;
    long sinceBoundary = 0;
    int recent = 0;
    for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
      for (int index = 0; index < count; index++) {
        recent = recent << 8 | (buffer[index] & 0xff);
        boolean boundary =
            recent == ROW_START || recent == ROW_END || (recent & 0xffffff) == TEXT_END;
        sinceBoundary = boundary ? 0 : sinceBoundary + 1;
      }
      total += count;
      if (sinceBoundary > Limits.RECORD_BYTES) {
        throw Malformed.tooLarge(0);
      }
      if (total > maxBytes) {
        throw new Malformed(
            0,
            "the workbook's texts inflate past the limit of "
                + (maxBytes >> 20)
                + " MB, a fifth of the heap. Save it as CSV, or raise -Xmx in JAVA_OPTS");
      }
    }
  }
}
