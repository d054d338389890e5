package dev.pannier.add;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pannier.error.UsageFailure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Drafts a route for each table in a zip. The routes share the zip's folder. */
record MemberDrafts(Drafting drafting, SeparateRoutes routes) {
  /** The members' paths, by the glob that will also match them in the next delivery. */
  static Map<String, List<String>> tablesAmong(List<String> members) {
    return members.stream()
        .collect(
            groupingBy(
                member -> FileFamily.ofListed(member).glob(),
                () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                toList()));
  }

  /**
   * @param zip the sample of one zip
   * @param include what the routes read from then on
   */
  void add(FileSample zip, @Nullable Setting include) {
    Map<String, List<String>> tables = tablesAmong(zip.members());
    boolean isAlone = tables.size() == 1;
    if (tables.size() > LocalFolder.MOST_FAMILIES
        || (!isAlone && drafting.request().name() != null)) {
      throw new UsageFailure(
          "the zip holds %d tables, such as %s. Choose one with --set member=NAME%s."
              .formatted(
                  tables.size(),
                  zip.members().get(0),
                  drafting.request().name() == null
                      ? ""
                      : ", or leave out --name for a route each"));
    }
    for (List<String> members : tables.values()) {
      FileFamily family = FileFamily.ofListed(members.get(0));
      Setting member =
          zip.members().stream()
              .map(FileFamily::ofListed)
              .filter(family::overlaps)
              .findFirst()
              .map(other -> FileDrafts.ambiguous("member", family.glob(), family, other))
              .orElseGet(() -> member(family.glob(), members));
      routes.add(
          family.example(),
          isAlone || !family.hasSubject() ? zip.draft().name() : RouteNames.of(family.subject()),
          name -> {
            Draft draft = zip.draft().named(name).withSource(member);
            return FileDrafts.finished(FileSample.of(draft, drafting), include, family, drafting);
          });
    }
  }

  /** Members that are named alike may be parts, or a whole table each, as of several days. */
  private static Setting member(String glob, List<String> members) {
    if (members.size() == 1) {
      return Setting.of("member", Yaml.text(glob), "this route's table in the zip");
    }
    return new Setting(
        Setting.Kind.GAP,
        "member",
        Yaml.text(glob),
        "%d files in the zip are named alike, such as %s and %s. Write %s if they are parts of one table, or else the one to read"
            .formatted(members.size(), members.get(0), members.get(1), Yaml.text(glob)));
  }
}
