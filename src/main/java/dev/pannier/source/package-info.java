/** What all sources have in common. Each subpackage holds what is particular to one. */
@NullMarked
package dev.pannier.source;

import org.jspecify.annotations.NullMarked;
