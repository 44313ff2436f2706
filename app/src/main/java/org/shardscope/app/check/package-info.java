/** Says whether an application will work on Vitess, for a terminal, for CI and for the window. */
@NullMarked
package org.shardscope.app.check;

import org.jspecify.annotations.NullMarked;
