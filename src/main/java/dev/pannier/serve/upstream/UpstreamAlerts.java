package dev.pannier.serve.upstream;

import dev.pannier.alert.Alerts;
import dev.pannier.alert.Condition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.spi.RoutePolicy;
import org.apache.camel.spi.RoutePolicyFactory;

/** Turns failures in the project's Camel routes into alerts for the routes that they feed. */
final class UpstreamAlerts implements RoutePolicyFactory {
  private final List<UpstreamPolicy> policies = new CopyOnWriteArrayList<>();
  private String file = "";
  private List<String> feeds = List.of();
  private Map<String, Optional<String>> noted = Map.of();

  /** Says which file the Camel routes to come are in, and whose `pannier:` endpoints it names. */
  void nextFile(String name, List<String> routes) {
    file = name;
    feeds = routes;
  }

  @Override
  public RoutePolicy createRoutePolicy(CamelContext camel, String id, NamedNode definition) {
    UpstreamPolicy policy = new UpstreamPolicy(file, feeds);
    policies.add(policy);
    return policy;
  }

  void note(Alerts alerts) {
    Map<String, Optional<String>> problems = new HashMap<>();
    for (UpstreamPolicy policy : policies) {
      Optional<String> problem = policy.takeProblem();
      if (problem.isPresent() || policy.hasWorked()) {
        for (String route : policy.feeds()) {
          problems.merge(route, problem, (one, other) -> one.or(() -> other));
        }
      }
    }
    problems.forEach(
        (route, problem) -> {
          if (!problem.equals(noted.get(route))) {
            alerts.note(route, Condition.UPSTREAM, problem.orElse(null));
          }
        });
    noted = problems;
  }
}
