/** The forms of an import and of a change in chunks. */
@NullMarked
package org.shardscope.app.bulk.view;

import org.jspecify.annotations.NullMarked;
