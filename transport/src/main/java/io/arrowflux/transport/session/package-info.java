/**
 * The course of a call, the same on every protocol: who sends and receives, how it ends, who hears.
 */
@NullMarked
package io.arrowflux.transport.session;

import org.jspecify.annotations.NullMarked;
