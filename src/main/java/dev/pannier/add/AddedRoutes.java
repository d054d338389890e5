package dev.pannier.add;

import dev.pannier.app.Engine;
import dev.pannier.config.ConnectionConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Suggestions;
import dev.pannier.error.UsageFailure;
import dev.pannier.record.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The route files that were written for a request.
 *
 * @param variables those to set, each with what it stands for
 * @param notes what was left out, and why
 */
public record AddedRoutes(List<Draft> drafts, Map<String, String> variables, List<String> notes) {
  private static final Pattern WEB = Pattern.compile("(?is)https?://.*");
  private static final Pattern REMOTE = Pattern.compile("(?s)[a-zA-Z]\\w+://.*");

  /** Writes nothing unless the project is valid with all of the new routes. */
  public static AddedRoutes write(Project project, AddRequest request, Progress progress) {
    RouteNames names = new RouteNames(project);
    if (request.name() != null) {
      checkName(request.name(), names);
    }
    ConnectionConfig named = project.settings().connections().get(request.source());
    boolean isFolder = named != null && named.isFolder() && request.connection() == null;
    try (Drafting drafting =
        new Drafting(project, isFolder ? request.ofWholeConnection() : request, progress)) {
      List<Draft> drafts = drafts(drafting);
      if (request.extract() != null
          && drafts.stream().anyMatch(each -> !each.kind().equals("file"))) {
        throw new UsageFailure("--extract is for a file or a folder.");
      }
      List<Route> routes = new ArrayList<>(project.routes());
      for (Draft draft : drafts) {
        checkName(draft.name(), names);
        // Two routes that each have a gap for their files would seem to read the same ones.
        routes.add(
            project.draft(draft.name(), draft.forSampling().text(), drafting.secrets().values()));
      }
      new Engine(project.withRoutes(routes), progress).close();
      drafts.forEach(draft -> save(draft, project.folder()));
      return new AddedRoutes(drafts, drafting.secrets().toSet(), drafting.notes());
    }
  }

  private static void checkName(String name, RouteNames names) {
    try {
      if (names.isTaken(name)) {
        throw new UsageFailure(
            "the project has a route or a target called %s already. Choose another name with --name."
                .formatted(name));
      }
    } catch (IllegalArgumentException e) {
      throw new UsageFailure("--name: " + e.getMessage());
    }
  }

  private static List<Draft> drafts(Drafting drafting) {
    AddRequest request = drafting.request();
    String source = request.source();
    Map<String, ConnectionConfig> connections = drafting.project().settings().connections();
    ConnectionConfig through =
        request.connection() == null ? null : connections.get(request.connection());
    if (request.connection() != null && (through == null || through.url() != null)) {
      throw new UsageFailure(
          through != null
              ? "--connection is for a URL. For a database, write pannier add "
                  + request.connection()
              : "config/pannier.yaml has no connection '%s'. %s"
                  .formatted(
                      request.connection(),
                      Suggestions.nearest(request.connection(), connections.keySet())));
    }
    if (WEB.matcher(source).matches() || (through != null && !through.isFolder())) {
      refuseTables(request);
      return List.of(new ApiDraft(drafting).draft());
    }
    if (!request.headers().isEmpty()) {
      throw new UsageFailure("--header is for an address that begins with http:// or https://.");
    }
    if (source.startsWith("jdbc:")) {
      return TableDrafts.ofUrl(drafting, source);
    }
    if (through != null || REMOTE.matcher(source).matches()) {
      refuseTables(request);
      return RemoteFolderDraft.of(drafting, source);
    }
    ConnectionConfig named = connections.get(source);
    return named != null && named.url() != null
        ? TableDrafts.ofConnection(drafting, source)
        : ofPath(drafting, connections.keySet());
  }

  private static List<Draft> ofPath(Drafting drafting, Set<String> connections) {
    String source = drafting.request().source();
    Path path = drafting.project().folder().resolve(source).normalize();
    if (!Files.exists(path)) {
      throw new UsageFailure(
          connections.contains(source)
              ? "the connection '%s' is no database. Say what to read, as in pannier add orders --connection %1$s"
                  .formatted(source)
              : "there is no file or folder %s, and no such connection in config/pannier.yaml. %sAn API's address begins with https://."
                  .formatted(
                      path.toString().replaceFirst("(?s)\\?.*", ""),
                      Suggestions.hint(source, connections)));
    }
    if (source.endsWith(".duckdb")) {
      return TableDrafts.ofUrl(drafting, "jdbc:duckdb:" + source);
    }
    refuseTables(drafting.request());
    return FileDrafts.of(drafting, path);
  }

  private static void refuseTables(AddRequest request) {
    if (!request.tables().isEmpty()) {
      throw new UsageFailure("--tables is for a database.");
    }
  }

  private static void save(Draft draft, Path folder) {
    Path file = folder.resolve(draft.file());
    boolean hasSchema = Files.exists(folder.resolve("config/schema/route.json"));
    String forEditors =
        hasSchema ? "# yaml-language-server: $schema=../config/schema/route.json\n" : "";
    try {
      Files.createDirectories(folder.resolve("routes"));
      Files.writeString(file, forEditors + draft.text(), StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new Failure(
          "cannot write %s: %s. Check the folder's permissions.".formatted(file, e), e);
    }
  }
}
