/** What all transports share: the verbs of servers and clients, their options, and their errors. */
@NullMarked
package io.arrowflux.transport;

import org.jspecify.annotations.NullMarked;
