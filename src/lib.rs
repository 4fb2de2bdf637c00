mod data;
mod error;
mod finding;
mod limits;
mod page;
mod text;
mod site;
