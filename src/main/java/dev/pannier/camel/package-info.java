/**
 * Every Camel route that Pannier runs, and the `pannier:` component. Begin with {@link
 * dev.pannier.camel.RunRoutes}, whose collect step leads to the routes of folders, requests,
 * queries and the fan-out. The routes of schedules, workers and housekeeping are what `serve` adds.
 */
@NullMarked
package dev.pannier.camel;

import org.jspecify.annotations.NullMarked;
