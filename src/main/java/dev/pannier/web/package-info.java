/** The web page, `/health` and `/metrics`. */
@NullMarked
package dev.pannier.web;

import org.jspecify.annotations.NullMarked;
