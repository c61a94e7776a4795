/**
 * One server's memory budget: decides which calls get memory, which wait, and which are failed to
 * free some.
 */
@NullMarked
package io.arrowflux.transport.budget;

import org.jspecify.annotations.NullMarked;
