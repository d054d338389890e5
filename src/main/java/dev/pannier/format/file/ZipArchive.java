package dev.pannier.format.file;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.PathGlob;
import dev.pannier.config.ReadOptions;
import dev.pannier.config.ReadOptions.Format;
import dev.pannier.format.MalformedInput;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** A zip's files, and which of them a route reads. */
final class ZipArchive implements Closeable {
  /** Up to this size a zip may unpack to any multiple of its own. */
  private static final long ANY_INFLATION_BYTES = 2_000_000_000L;

  private static final int NAMES_SHOWN = 10;
  private static final Pattern OUTSIDE =
      Pattern.compile("^/|^[A-Za-z]:|(^|/)\\.\\.(/|$)|\\p{Cntrl}(?!$)|\\x00");

  /** What file managers and spreadsheet programs leave beside a file. */
  private static final Pattern CLUTTER =
      Pattern.compile("(?i)(^|/)(__MACOSX/|\\.|~\\$|(Thumbs\\.db|desktop\\.ini)$)|/$");

  /** What describes a delivery, and is data only if `member` says so. */
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?i)(read[ _-]?me\\b.*|(licen[cs]e|notice|copyright|(md5|sha\\d*)sums)(\\.txt)?"
              + "|.*\\.(pdf|docx?|rtf|html?|md|xsd|dtd|png|jpe?g|md5|sha\\d*|sig))");

  private final Path path;
  private final ZipFile zip;

  ZipArchive(Path path) throws IOException {
    this.path = path;
    FileKind kind = FileKind.of(new FileBytes.Plain(path));
    if (kind != FileKind.ZIP) {
      throw kind.insteadOf("a zip archive of data files");
    }
    DirectoryMeter channel = new DirectoryMeter(FileChannel.open(path));
    try {
      zip = ZipFile.builder().setSeekableByteChannel(channel).get();
      channel.stop();
    } catch (IOException | IllegalArgumentException e) {
      channel.close();
      if (channel.isExceeded()) {
        throw new MalformedInput(
            "the zip's list of files is larger than the limit of %s MB. Deliver them in several zips"
                .formatted(DirectoryMeter.MOST_MEGABYTES));
      }
      throw new MalformedInput(
          0, "the zip is damaged, cut off, or one part of several. Deliver all of it again", e);
    }
  }

  /** In the order of their names. */
  List<ZipMember> files() {
    List<ZipMember> all =
        Collections.list(zip.getEntries()).stream().map(entry -> ZipMember.of(zip, entry)).toList();
    for (ZipMember member : all) {
      if (OUTSIDE.matcher(member.name()).find() || member.entry().isUnixSymlink()) {
        throw new MalformedInput(
            "its member %s is a link, or names a path outside the zip. Pack it again with plain relative paths"
                .formatted(member.name().replaceAll("\\p{Cntrl}", "?")));
      }
    }
    return all.stream()
        .filter(member -> !CLUTTER.matcher(member.name()).find())
        .sorted(Comparator.comparing(ZipMember::name))
        .toList();
  }

  /** Those that `member` matches, or else those that could be data. */
  private List<ZipMember> candidates(ReadOptions options) {
    String glob = options.member();
    if (glob == null) {
      return files().stream().filter(member -> couldBeData(member, options)).toList();
    }
    // Two stars stand for no folder too, and a glob without a folder matches in any.
    PathGlob whole = new PathGlob(glob);
    PathGlob shallow = new PathGlob(glob.replace("**/", ""));
    return files().stream()
        .filter(
            member -> {
              String name = glob.contains("/") ? member.name() : member.fileName();
              return whole.matches(name) || shallow.matches(name);
            })
        .toList();
  }

  private static boolean couldBeData(ZipMember member, ReadOptions options) {
    FileName name = FileName.of(member.name());
    return !DOCUMENT.matcher(member.fileName()).matches()
        && (name.format(options) != null || name.isZip());
  }

  /** The members to read, of which there is at least one. */
  List<ZipMember> chosen(ReadOptions options) throws IOException {
    List<ZipMember> chosen = candidates(options);
    if (options.member() == null && chosen.size() > 1) {
      chosen = onlyOneIn(options, chosen);
    }
    if (chosen.isEmpty()) {
      String held = files().isEmpty() ? "It is empty" : "It holds " + names(files());
      throw new MalformedInput(
              options.member() == null
                  ? "the zip has no data file. %s. Set member and format to read a file with another extension"
                      .formatted(held)
                  : "nothing in the zip matches member '%s'. %s".formatted(options.member(), held))
          .settledBy("member");
    }
    double size = chosen.stream().mapToDouble(member -> member.entry().getSize()).sum();
    if (size > Math.max(ANY_INFLATION_BYTES, FileBytes.MAX_INFLATION * Files.size(path))) {
      throw new MalformedInput(
          "it unpacks past the limit of 2 GB and %s times its size. If it is sound, deliver it unpacked"
              .formatted(FileBytes.MAX_INFLATION));
    }
    return chosen;
  }

  /** A stated format rules out the files that are named as another. */
  private static List<ZipMember> onlyOneIn(ReadOptions options, List<ZipMember> candidates) {
    Format stated = options.format();
    List<ZipMember> fitting =
        candidates.stream()
            .filter(
                member -> {
                  Format usual = FileName.of(member.name()).usualFormat();
                  return stated == null || usual == null || usual == stated || usual == Format.CSV;
                })
            .toList();
    if (fitting.size() != 1) {
      throw new MalformedInput(
              "the zip has several data files: %s. Set member to one of them, or to a glob for the parts of one table"
                  .formatted(names(candidates)))
          .settledBy("member", candidates.stream().map(ZipMember::name).toList());
    }
    return fitting;
  }

  static String names(List<ZipMember> members) {
    return members.stream().limit(NAMES_SHOWN).map(ZipMember::name).collect(joining(", "))
        + (members.size() > NAMES_SHOWN ? " and " + (members.size() - NAMES_SHOWN) + " more" : "");
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
