/** The sessions of one moment, and the tree of who blocks whom. */
@NullMarked
package org.shardscope.app.incidents.session;

import org.jspecify.annotations.NullMarked;
