/** JSON and JSON Lines, from files and from APIs. */
@NullMarked
package dev.pannier.format.json;

import org.jspecify.annotations.NullMarked;
