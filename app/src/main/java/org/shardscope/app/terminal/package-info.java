/** What the commands of several features share. */
@NullMarked
package org.shardscope.app.terminal;

import org.jspecify.annotations.NullMarked;
