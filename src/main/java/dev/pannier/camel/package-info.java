/** Every Camel route that Pannier runs, and the `pannier:` component. */
@NullMarked
package dev.pannier.camel;

import org.jspecify.annotations.NullMarked;
