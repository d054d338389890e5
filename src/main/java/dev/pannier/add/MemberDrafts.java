package dev.pannier.add;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Drafts a route for each table in a zip. The routes share the zip's folder. */
record MemberDrafts(Drafting drafting, RouteNames names) {
  /** The members' paths, by the glob that will also match them in the next delivery. */
  static Map<String, List<String>> tablesAmong(List<String> members) {
    return members.stream()
        .collect(
            groupingBy(
                member -> FileFamily.ofListed(member).glob(),
                () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                toList()));
  }

  List<Draft> of(FileSample zip) {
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
    List<Draft> drafts = new ArrayList<>();
    tables.forEach(
        (glob, members) -> {
          FileFamily family = FileFamily.ofListed(members.get(0));
          String name =
              isAlone || !family.hasSubject()
                  ? zip.draft().name()
                  : RouteNames.of(family.subject());
          if (drafting.project().hasRoute(name)) {
            leaveOut(
                glob,
                "there is a route %s. For another, give --set member=NAME and --name."
                    .formatted(name));
            return;
          }
          Draft draft =
              zip.draft().named(names.takeFree(name, name)).withSource(member(glob, members));
          try {
            drafts.add(FileDrafts.finished(FileSample.of(draft, drafting), family, drafting));
          } catch (UsageFailure wrongOption) {
            throw wrongOption;
          } catch (Failure unreadable) {
            leaveOut(glob, Failure.describe(unreadable));
          }
        });
    return drafts;
  }

  private void leaveOut(String glob, String reason) {
    drafting.notes().add(glob + " is left out: " + reason);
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
