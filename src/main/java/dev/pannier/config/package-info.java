/** YAML to immutable records, with errors that give file and line. */
@NullMarked
package dev.pannier.config;

import org.jspecify.annotations.NullMarked;
