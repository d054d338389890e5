package dev.pannier.add;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.UsageFailure;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/**
 * Drafts the route for a folder on a server, which only its source can list, or for a file in one.
 */
final class RemoteFolderDraft {
  private static final Pattern REMOTE =
      Pattern.compile(
          "(?:(?<scheme>\\w+://)(?:(?<user>[^/:@]*)(?::(?<password>[^/]*))?@)?(?<host>[^/]+))?(?<path>(?!.*://).*)");

  private RemoteFolderDraft() {}

  static List<Draft> of(Drafting drafting, String address) {
    Matcher parts = REMOTE.matcher(address);
    if (!parts.matches()) {
      throw new UsageFailure("write the folder as sftp://host/path or s3://bucket/prefix.");
    }
    String server =
        requireNonNullElse(parts.group("scheme"), "") + requireNonNullElse(parts.group("host"), "");
    String path = parts.group("path");
    String last = FilenameUtils.getName(path);
    boolean isFile = last.matches(".+\\.[A-Za-z]\\w*");
    String dir = server + (isFile ? path.substring(0, path.length() - last.length()) : path);
    FileFamily family =
        FileFamily.ofNamed(isFile ? last : FilenameUtils.getName(dir.replaceFirst("/+$", "")));

    String subject =
        family.hasSubject()
            ? family.subject()
            : requireNonNullElse(drafting.request().connection(), "files");
    Draft draft = new Draft(drafting.nameFrom(subject), "file");
    if (!dir.isEmpty()) {
      draft = draft.withSource(Setting.of("dir", Yaml.text(dir)));
    }
    for (String key : List.of("user", "password")) {
      if (parts.group(key) != null) {
        String value = WebAddress.decoded(parts.group(key));
        draft =
            draft.withSource(Setting.of(key, drafting.secrets().yaml(draft.name(), key, value)));
      }
    }
    draft =
        isFile
            ? FileDrafts.dated(draft.withSource(FileDrafts.include(family.ownName())), family)
            : draft;
    draft = drafting.withGivenOptions(draft.withSource(FileDrafts.LEAVE_FILES), draft.name());
    FileSample sample = FileSample.of(draft, drafting);
    if (sample.sample() != null
        && sample.sample().spelling().fields().isEmpty()
        && sample.sample().records().isEmpty()) {
      throw new UsageFailure(
          "there is no record to take a sample of. Put a first file there, or for files in"
              + " subfolders give --set 'include=**/*'.");
    }
    return FileDrafts.routesOf(
        sample, isFile ? FileDrafts.include(family.glob()) : null, family, drafting);
  }
}
