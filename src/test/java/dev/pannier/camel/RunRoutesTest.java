package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.source.CamelRoutes.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunRoutesTest extends RouteFixture {
  /** Notes its steps, and fails those that it is told to. */
  private record NotedRun(Route route, Set<String> failing, List<String> steps) implements Run {
    @Override
    public void collect() {
      step("collect");
    }

    @Override
    public List<Target> targetsToLoad() {
      return route.targets();
    }

    @Override
    public void load(Target target) {
      step(target.name());
    }

    @Override
    public void fail(Throwable cause) {
      steps.add(cause.getMessage());
    }

    private void step(String name) {
      if (failing.contains(name)) {
        throw new Failure(name + " failed");
      }
      steps.add(name);
    }
  }

  private List<String> run(String name, String... failing) {
    project.fileRoute(name, "primary_key: id\ntargets: {a: {}, b: {}}");
    Route route = Project.read(project.folder(), Map.of()).route(name);
    NotedRun run = new NotedRun(route, Set.of(failing), new ArrayList<>());
    assertThat(routes.sender(Template.RUN, route).send(run).getException()).isNull();
    return run.steps();
  }

  @Test
  void aRunCollectsAndThenLoadsEachTarget() throws Exception {
    instantiate(new RunRoutes(), Template.RUN);
    advise("t.run", route -> route.weaveById("load").after().to("mock:loaded"));

    assertThat(run("t")).containsExactly("collect", "a", "b");

    assertThat(mock("loaded").getExchanges())
        .map(exchange -> exchange.getIn().getBody(Target.class).name())
        .containsExactly("a", "b");
  }

  @Test
  void aStepThatFailsGoesToTheDeadLetterRouteAndStopsNoOther() throws Exception {
    instantiate(new RunRoutes(), Template.RUN);
    advise("failed-step", route -> route.weaveAddFirst().to("mock:failed"));
    mock("failed").expectedMessageCount(2);

    assertThat(run("t", "collect", "a")).containsExactly("collect failed", "a failed", "b");

    mock("failed").assertIsSatisfied();
  }

  @Test
  void aYamlRouteHasItsNameInTheIdOfItsCamelRoute() {
    assertThat(run("Größen-名")).containsExactly("collect", "a", "b");

    assertThat(camel.getRoute("größen_名.run")).isNotNull();
  }
}
