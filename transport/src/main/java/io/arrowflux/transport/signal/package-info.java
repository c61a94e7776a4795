/** The few Reactor operators and subscribers that calls need and Reactor lacks. No Netty. */
@NullMarked
package io.arrowflux.transport.signal;

import org.jspecify.annotations.NullMarked;
