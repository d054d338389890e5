/** Records that a project's own Camel routes hand over through the `pannier:` endpoint. */
@NullMarked
package dev.pannier.source.camel;

import org.jspecify.annotations.NullMarked;
