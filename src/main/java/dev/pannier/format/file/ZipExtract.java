package dev.pannier.format.file;

import dev.pannier.format.JoinedParts;
import dev.pannier.format.ReadContext;
import dev.pannier.format.file.FileContent.Outcome;
import dev.pannier.io.Json;
import dev.pannier.record.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads a zip's members as one file. */
final class ZipExtract {
  private ZipExtract() {}

  static Outcome read(Path path, ReadContext context, Consumer<Entry> entries) throws IOException {
    try (ZipArchive zip = new ZipArchive(path)) {
      List<ZipMember> members = zip.chosen(context.options());
      JoinedParts parts = new JoinedParts(context, "Set member to the parts of one table");
      Boolean lineEnd = null;
      for (ZipMember member : members) {
        ReadContext own = parts.contextOf(member.name());
        Consumer<Entry> placed = parts.entriesOf(member.name(), entries);
        Outcome outcome = member.read(content -> content.read(own, placed));
        parts.add(member.name(), outcome.spelling());
        lineEnd = Boolean.FALSE.equals(lineEnd) ? lineEnd : outcome.lineEnd();
      }
      if (context.options().member() == null && zip.files().size() > 1) {
        List<ZipMember> others =
            zip.files().stream().filter(file -> !members.contains(file)).toList();
        context.remark(
            1,
            "%s is read, and not %s; member says which files are"
                .formatted(ZipArchive.names(members), ZipArchive.names(others)));
      }
      return new Outcome(parts.spelling(), lineEnd, Json.object());
    }
  }
}
