//! What each key does.

use std::sync::Arc;

use ratatui::text::Line;
use spirv_lens_base::{TargetChoice, TargetError};
use spirv_lens_engine::{Comparison, Error, Options, Page, Tool};

use crate::app::{App, InspectorSize, Overlay, Question, Request};
use crate::file::Place;
use crate::jobs::Work;
use crate::keys::Action;
use crate::list::{Choice, List};
use crate::table::Side;
use crate::theme::{self, DIM, PLAIN, prose, span};
use crate::view::{self, Areas};

const TRIPLES: [&str; 7] = [
    "spirv64",
    "spirv32",
    "spirv64v1.0",
    "spirv64v1.6",
    "spirv1.6-unknown-vulkan1.3-compute",
    "spirv1.5-unknown-vulkan1.2-compute",
    "spirv1.6-unknown-vulkan1.3-pixel",
];
const SCROLL_COLUMNS: u16 = 12;

impl App {
    pub(crate) fn act(&mut self, action: Action) {
        let half = (Areas::of(self).source.height / 2).max(1) as isize;
        match action {
            Action::Down => self.scroll(1),
            Action::Up => self.scroll(-1),
            Action::PageDown => self.scroll(half),
            Action::PageUp => self.scroll(-half),
            Action::Top => self.scroll(isize::MIN),
            Action::Bottom => self.scroll(isize::MAX),
            Action::ScrollLeft => self.view.left = self.view.left.saturating_sub(SCROLL_COLUMNS),
            Action::ScrollRight => self.view.left = self.view.left.saturating_add(SCROLL_COLUMNS),
            Action::Quit => self.request = Some(Request::Quit),
            Action::Help if self.overlay.is_none() => self.page("Help", view::pages::help()),
            Action::Close | Action::Help if self.overlay.is_some() => {
                self.overlay = self.overlay.take().filter(|_| self.file.is_none())
            }
            _ if self.overlay.is_some() => self.act_in_overlay(action),
            Action::Triple | Action::OptLevel | Action::Extensions | Action::Backend => {
                self.change_target(action)
            }
            Action::Files => self.list_files(),
            _ if self.timeline.is_some() => self.act_in_timeline(action),
            _ => self.act_in_file(action),
        }
    }

    pub(crate) fn scroll(&mut self, by: isize) {
        let height = usize::from(Areas::of(self).overlay.height.saturating_sub(2));
        match (&mut self.overlay, &mut self.timeline, &mut self.file) {
            (Some(Overlay::List(list)), ..) => list.step(by),
            (Some(Overlay::Pager { lines, top, .. }), ..) => {
                *top = top.saturating_add_signed(by).min(lines.len().saturating_sub(height / 2))
            }
            (_, Some(timeline), _) => {
                timeline.top = timeline
                    .top
                    .saturating_add_signed(by)
                    .min(timeline.lines().count().saturating_sub(1))
            }
            (.., Some(file)) => file.step(by),
            _ => {}
        }
    }

    fn act_in_overlay(&mut self, action: Action) {
        match (action, &self.overlay) {
            (Action::Search, Some(Overlay::List(list))) => {
                self.prompt = Some((Question::Filter, list.filter.clone()))
            }
            (Action::Enter, Some(Overlay::List(list))) => {
                list.choice().into_iter().for_each(|choice| self.choose(choice))
            }
            (Action::Enter | Action::Back, Some(Overlay::Pager { .. })) => self.overlay = None,
            _ => {}
        }
    }

    fn act_in_timeline(&mut self, action: Action) {
        let Some(timeline) = &mut self.timeline else { return };
        match action {
            Action::Left => timeline.show(timeline.step.saturating_sub(1)),
            Action::Right | Action::OtherSide | Action::Enter => timeline.show(timeline.step + 1),
            Action::Fold => {
                timeline.shows_only_line ^= true;
                timeline.show(timeline.step);
            }
            Action::Close | Action::Back | Action::Passes => self.timeline = None,
            Action::Edit | Action::Command => self.act_in_file(action),
            _ => {}
        }
    }

    fn act_in_file(&mut self, action: Action) {
        let (Some(file), raw_ids) = (&mut self.file, self.view.raw_ids) else { return };
        match action {
            Action::Left => file.cross_to(Side::Source),
            Action::Right => file.cross_to(Side::Spirv),
            Action::OtherSide => {
                file.cross_to(if file.side == Side::Source { Side::Spirv } else { Side::Source })
            }
            Action::NextName | Action::PreviousName => {
                file.choose_name(action == Action::NextName, raw_ids)
            }
            Action::Enter if file.row().fold.is_some() => file.toggle_fold(),
            Action::Fold if file.side == Side::Spirv => file.toggle_fold(),
            Action::Fold | Action::FoldAll => file.toggle_all_folds(),
            Action::Back => self.history.pop().into_iter().for_each(|place| file.go_to(place)),
            Action::Close => (self.pattern, file.name) = Default::default(),
            Action::RawIds => self.view.raw_ids ^= true,
            Action::Inspector => {
                self.view.inspector = match self.view.inspector {
                    InspectorSize::Small => InspectorSize::Large,
                    InspectorSize::Large => InspectorSize::Hidden,
                    InspectorSize::Hidden => InspectorSize::Small,
                };
            }
            Action::Search => self.prompt = Some((Question::Search, String::new())),
            Action::Passes => self.follow_passes(),
            Action::Problems
            | Action::Functions
            | Action::Compare
            | Action::Explain
            | Action::Command
            | Action::Edit => self.show(action),
            _ => self.jump(action),
        }
    }

    fn jump(&mut self, action: Action) {
        let (Some(file), raw_ids) = (&self.file, self.view.raw_ids) else { return };
        let (place, otherwise) = match action {
            Action::NextMatch | Action::PreviousMatch if self.pattern.is_empty() => {
                (None, "press / to search".to_owned())
            }
            Action::NextMatch | Action::PreviousMatch => (
                file.find(&self.pattern, action == Action::NextMatch, raw_ids),
                format!("there is no `{}`", self.pattern),
            ),
            Action::NextProblem | Action::PreviousProblem => (
                file.next_of(&file.problem_lines(), action == Action::NextProblem),
                "there is no problem".to_owned(),
            ),
            Action::NextFunction | Action::PreviousFunction => {
                let lines: Vec<u32> =
                    file.functions().into_iter().map(|function| function.0).collect();
                (
                    file.next_of(&lines, action == Action::NextFunction),
                    "there is no function".to_owned(),
                )
            }
            _ => (file.definition(raw_ids), "nothing here is defined elsewhere".to_owned()),
        };
        match place {
            Some(place) => self.go_to(place),
            None => self.say(otherwise),
        }
    }

    fn go_to(&mut self, place: Place) {
        if let Some(file) = &mut self.file {
            self.history.push(file.place());
            file.go_to(place);
        }
    }

    fn show(&mut self, action: Action) {
        let Some(file) = &self.file else { return };
        let numbered = |line: u32, rest: Vec<_>| {
            (
                [span(&format!("{line:>5}  "), DIM)].into_iter().chain(rest).collect::<Line>(),
                Choice::Line(line),
            )
        };
        match action {
            Action::Problems => {
                let entries = file.diagnostics.iter().flatten().map(|each| {
                    let (mark, style) = theme::of_severity(each.severity);
                    numbered(
                        file.text().line(each.span.start),
                        [span(&format!("{mark} "), style)]
                            .into_iter()
                            .chain(prose(&each.message))
                            .collect(),
                    )
                });
                self.overlay = Some(Overlay::List(List::new("Problems", entries.collect())));
            }
            Action::Functions => {
                let entries = file.functions().into_iter().map(|(line, name, detail)| {
                    numbered(line, vec![span(&name, PLAIN), span(&format!("  {detail}"), DIM)])
                });
                self.overlay = Some(Overlay::List(List::new("Functions", entries.collect())));
            }
            Action::Compare => {
                self.start(Work::Compare(file.analysis.clone()));
                self.say("compiling with every backend…");
            }
            Action::Explain => match file
                .line()
                .and_then(|line| Page::find(file.diagnostics_on(line).first()?.code))
            {
                Some(page) => self.page(page.code, view::pages::rule(page)),
                None => self.say("this line has no problem to explain"),
            },
            Action::Command if self.status.is_checking => {
                self.say("the tools are still being looked for")
            }
            Action::Command => match file.analysis.command() {
                Ok(command) => self.page("Command", vec![span(&command, PLAIN).into()]),
                Err(error) => self.say(error.to_string()),
            },
            _ => match self.path().filter(|_| !file.analysis.document().is_disassembly()) {
                Some(path) => {
                    self.request = Some(Request::Edit(path.to_owned(), file.line().unwrap_or(1)))
                }
                None => self.say("there is no text file to edit"),
            },
        }
    }

    pub(crate) fn follow_passes(&mut self) {
        if let Some(file) = &self.file {
            self.start(Work::Passes(file.analysis.clone(), file.offset()));
            self.say("following the passes…");
        }
    }

    fn page(&mut self, title: &str, lines: Vec<Line<'static>>) {
        let width = Areas::of(self).overlay.width.saturating_sub(4);
        self.overlay = Some(Overlay::Pager {
            title: title.to_owned(),
            lines: lines.into_iter().flat_map(|line| view::wrap(line, width)).collect(),
            top: 0,
        });
    }

    pub(crate) fn show_comparison(&mut self, comparison: &Comparison) {
        let lines = self
            .file
            .as_ref()
            .map(|file| view::pages::comparison(comparison, file.analysis.document()))
            .unwrap_or_default();
        self.page("Backends", lines);
        self.status.notice = None;
    }

    pub(crate) fn list_files(&mut self) {
        let beside = self
            .path()
            .and_then(|path| std::fs::read_dir(std::path::absolute(path).ok()?.parent()?).ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut files = if self.files.is_empty() {
            beside
                .map(|entry| entry.path())
                .filter(|path| spirv_lens_engine::Language::of_path(path).is_some())
                .collect()
        } else {
            self.files.clone()
        };
        files.sort();
        let name = |path: &std::path::Path| {
            if self.files.is_empty() {
                path.file_name().unwrap_or_default().display().to_string()
            } else {
                path.strip_prefix(".").unwrap_or(path).display().to_string()
            }
        };
        self.overlay = Some(Overlay::List(List::new(
            "Files",
            files
                .into_iter()
                .map(|path| (span(&name(&path), PLAIN).into(), Choice::File(path)))
                .collect(),
        )));
    }

    pub(crate) fn list_backends(&mut self, tools: Vec<Tool>) {
        let entry = |tool: Tool| {
            let line = Line::from(vec![
                span(&format!("{:20}", tool.to_string()), PLAIN),
                span(&tool.path.display().to_string(), DIM),
            ]);
            (
                line,
                Choice::Options(Box::new(Options {
                    backend: Some(tool.path),
                    no_backend: false,
                    ..self.engine.options().clone()
                })),
            )
        };
        (self.overlay, self.status.notice) = (
            Some(Overlay::List(List::new("Backend", tools.into_iter().map(entry).collect()))),
            None,
        );
    }

    /// The options, with `choice` before what they say of the target.
    fn options_with(&self, choice: TargetChoice) -> Options {
        Options {
            target: choice.or(self.engine.options().target.clone()),
            ..self.engine.options().clone()
        }
    }

    fn change_target(&mut self, action: Action) {
        let Some(file) = self.file.as_ref().filter(|file| file.is_ir()) else {
            return self.say(Error::NotIr.to_string());
        };
        let target = file.analysis.target().cloned().unwrap_or_default();
        match action {
            Action::Triple => {
                let entry = |triple: &str| {
                    (
                        span(triple, PLAIN).into(),
                        Choice::Options(Box::new(self.options_with(TargetChoice {
                            triple: triple.parse().ok(),
                            ..TargetChoice::default()
                        }))),
                    )
                };
                let mut own = self.engine.options().clone();
                own.target.triple = None;
                let entries = [("as the file says".into(), Choice::Options(Box::new(own)))]
                    .into_iter()
                    .chain(TRIPLES.map(entry))
                    .chain([("another…".into(), Choice::OtherTriple)]);
                self.overlay = Some(Overlay::List(List::new("Triple", entries.collect())));
            }
            Action::OptLevel => {
                let level = self.engine.options().target.opt_level.unwrap_or(target.opt_level);
                self.configure(self.options_with(TargetChoice {
                    opt_level: Some(level.next()),
                    ..TargetChoice::default()
                }));
            }
            Action::Extensions => {
                // A fault that an extension cures names it.
                let words = file
                    .line()
                    .into_iter()
                    .flat_map(|line| file.diagnostics_on(line))
                    .flat_map(|each| each.message.split([' ', ',', '`']));
                let wanted = words
                    .filter(|word| word.starts_with("SPV_") && !target.extensions.enables(word))
                    .take(1)
                    .map(|name| format!("+{name}"));
                let list: Vec<String> = [target.extensions.to_string()]
                    .into_iter()
                    .filter(|list| !list.is_empty())
                    .chain(wanted)
                    .collect();
                self.prompt = Some((Question::Extensions, list.join(",")));
            }
            _ => {
                self.start(Work::Backends(self.engine.clone()));
                self.say("looking for backends…");
            }
        }
    }

    fn configure(&mut self, options: Options) {
        self.engine = self.engine.with_options(options);
        if let Some(file) = &self.file {
            self.start(Work::Check(
                Arc::new(file.analysis.under(self.engine.clone())),
                self.last_output.clone(),
            ));
        }
    }

    pub(crate) fn choose(&mut self, choice: Choice) {
        self.overlay = None;
        match choice {
            Choice::Line(line) => self.go_to(Place::Line(line)),
            Choice::File(path) => self.start(Work::Read(self.engine.clone(), path, None)),
            Choice::Options(options) => self.configure(*options),
            Choice::OtherTriple => self.prompt = Some((Question::Triple, String::new())),
        }
    }

    pub(crate) fn answer(&mut self, question: Question, text: String) {
        let choice: Result<TargetChoice, TargetError> = match question {
            Question::Filter => return self.act(Action::Enter),
            Question::Search => {
                self.pattern = text;
                return self.jump(Action::NextMatch);
            }
            Question::Triple => text
                .trim()
                .parse()
                .map(|triple| TargetChoice { triple: Some(triple), ..TargetChoice::default() }),
            Question::Extensions => text
                .replace(' ', "")
                .parse()
                .map(|list| TargetChoice { extensions: Some(list), ..TargetChoice::default() }),
        };
        match choice {
            Ok(choice) => self.configure(self.options_with(choice)),
            Err(error) => self.say(error.to_string()),
        }
    }
}
