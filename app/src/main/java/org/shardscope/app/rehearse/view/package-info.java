/** The Rehearse screen. */
@NullMarked
package org.shardscope.app.rehearse.view;

import org.jspecify.annotations.NullMarked;
