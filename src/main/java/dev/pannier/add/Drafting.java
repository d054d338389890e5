package dev.pannier.add;

import dev.pannier.app.Engine;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.error.SecretNames;
import dev.pannier.record.Progress;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.file.FileSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;

/** Tries drafts on their real sources, and gathers what the user should be told. Stores nothing. */
final class Drafting implements AutoCloseable {
  private static final Set<String> LISTS = Set.of("header", "widths", "null_values");

  private final Project project;
  private final AddRequest request;
  private final Engine engine;
  private final SecretVariables secrets;
  private final List<String> notes = new ArrayList<>();

  Drafting(Project project, AddRequest request, Progress progress) {
    this.project = project;
    this.request = request;
    this.secrets = new SecretVariables(project.environment());
    this.engine = new Engine(project.withRoutes(List.of()), progress);
  }

  Project project() {
    return project;
  }

  AddRequest request() {
    return request;
  }

  SecretVariables secrets() {
    return secrets;
  }

  List<String> notes() {
    return notes;
  }

  void leaveOut(String file, String reason) {
    notes.add(file + " is left out: " + reason);
  }

  /** The draft with this setting of its source, unless the user gave that option. */
  Draft unlessGiven(Draft draft, Setting setting) {
    return request.options().containsKey(setting.key()) ? draft : draft.withSource(setting);
  }

  SourceContext context() {
    return engine.sourceContext();
  }

  /**
   * The name that the user gave, or that of the part of a file, or else one made of these words.
   */
  String nameFrom(String words) {
    Map<String, String> options = request.options();
    String member = FilenameUtils.getBaseName(options.getOrDefault("member", ""));
    String part = options.getOrDefault("sheet", member);
    return request.name() != null
        ? request.name()
        : RouteNames.of(part.codePoints().anyMatch(Character::isLetter) ? part : words);
  }

  /** Adds the connection and the options that the user gave, which overrule any guess. */
  Draft withGivenOptions(Draft draft, String owner) {
    Draft given = draft;
    if (request.connection() != null) {
      given = given.withSource(Setting.of("connection", Yaml.text(request.connection())));
    }
    for (Map.Entry<String, String> option : request.options().entrySet()) {
      String key = option.getKey();
      String text = option.getValue();
      // Only the key tells of a credential here, since a path may look as random as a token.
      String value =
          SecretNames.isSecret(key) || secrets.isReference(text)
              ? Yaml.withVariables(secrets.reference(owner, key, text))
              : Yaml.list(LISTS.contains(key) ? List.of(text.split(",", -1)) : List.of(text));
      given = given.withSource(Setting.of(Yaml.withVariables(key), value));
    }
    return given;
  }

  Route route(Draft draft) {
    Route route = project.draft(draft.name(), draft.forSampling().text(), secrets.values());
    new RequiredVariables(project).connections(route).require();
    return route;
  }

  Source.Sample sample(Draft draft, int limit) {
    Route route = route(draft);
    if (route.config().source().isPolled()) {
      // One engine for all tries, so that they share a rate limit and a token.
      return engine.draftSource(route).sample(limit);
    }
    // A folder's source asks its project which routes read it.
    try (Engine own = new Engine(project.withRoutes(List.of(route)), Progress.SILENT)) {
      return new FileSource(route, own.sourceContext()).firstSample(limit);
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
