/** A tab's connection: the one way by which the Workbench's statements reach a server. */
@NullMarked
package org.shardscope.app.workbench.session;

import org.jspecify.annotations.NullMarked;
