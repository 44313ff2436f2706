/** Passwords and passphrases: in the system keychain, in memory, or asked for. */
@NullMarked
package org.shardscope.app.connections.secret;

import org.jspecify.annotations.NullMarked;
