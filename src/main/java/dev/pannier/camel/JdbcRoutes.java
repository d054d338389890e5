package dev.pannier.camel;

import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.jdbc.ResultSetProducer;

/**
 * The queries of a database. The body is a {@link SourceQuery}, whose reader takes the rows as they
 * stream. One that fails goes back to its sender, and so to the dead letter route of the fetch or
 * of the run.
 */
final class JdbcRoutes extends TemplatedRoutes {
  @Override
  public void configure() {
    // No redelivery: the rows that were read before a failure have been passed on.
    fromTemplate(Template.QUERY)
        .errorHandler(noErrorHandler())
        .process(ResultSetProducer::execute)
        .id("jdbc");
  }
}
