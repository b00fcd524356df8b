//! Pasted files and pictures, which WebKitGTK keeps from the page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gtk::prelude::*;
use gtk::{gdk, gio};
use sidekicks::api::{Attachment, AttachmentSource, Code, Problem};

use crate::attaching;
use crate::wake::{Wake, Waker};

/// Posts the files on the clipboard, or else its picture, if it has either.
pub fn paste_files(waker: &Waker) {
    let waker = waker.clone();
    let clipboard = gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD);
    clipboard.request_contents(&gdk::Atom::intern("text/uri-list"), move |clipboard, list| {
        let uris = list.uris();
        let files: Vec<_> = uris.iter().filter_map(|uri| gio::File::for_uri(uri).path()).collect();
        if !files.is_empty() {
            return waker.post(Wake::Attach(attaching::sources(&files)));
        }
        clipboard.request_image(move |_, picture| {
            if let Some(png) = picture.map(|picture| picture.save_to_bufferv("png", &[])) {
                waker.post(source(png).map_or_else(Wake::Failed, |it| Wake::Attach(vec![it])));
            }
        });
    });
}

fn source(png: Result<Vec<u8>, gtk::glib::Error>) -> Result<AttachmentSource, Problem> {
    let png = png.map_err(|error| Problem::new(Code::Other).because(error))?;
    Attachment::check_limits([png.len()].into_iter())?;
    // As web views name a pasted picture.
    Ok(AttachmentSource::Bytes { name: "image.png".into(), data: STANDARD.encode(png) })
}
