/** The project's own Camel routes, which send to `pannier:`. */
@NullMarked
package dev.pannier.serve.upstream;

import org.jspecify.annotations.NullMarked;
