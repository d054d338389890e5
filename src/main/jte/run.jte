@import dev.pannier.error.Plural
@import dev.pannier.state.LoggedRun
@import dev.pannier.state.RunStatus
@import dev.pannier.state.StepStore
@param Frame frame
@param RunPage page
!{LoggedRun run = page.run();}
@template.layout(frame = frame, page = page, refresh = run.status() == RunStatus.RUNNING ? "often" : "usual", content = @`
  <div id="title" class="line title">
    <h1>Run #${run.id()} of <a href="${Address.route(run.route()).toString()}">${run.route()}</a></h1>
    @template.badge(run.status())
  </div>
  <p id="began" class="dim">Began at ${frame.local(run.startedAt())}, ${Display.age(run.startedAt())}.</p>
  @if(run.error() != null)
    @template.problem(run.route(), run.error(), run.status().written())
  @endif
  <div id="tiles" class="tiles">
    <div class="tile"><b>${run.finishedAt() == null ? "–" : Display.millis(run.took().toMillis())}</b><span>took</span></div>
    @for(String name : LoggedRun.COUNTS)
      <div class="tile"><b>${Display.count(run.count(name))}</b><span>${LoggedRun.headingOf(name)}</span></div>
    @endfor
  </div>
  <div id="page" class="line heading">
    <h2>${Plural.count(page.steps().total(), "step")}, ${page.slowestFirst() ? "the slowest first" : "in order"}</h2>
    @if(page.slowestFirst())
      <a class="end" href="${Address.run(run.id()).with("order", "position").toString()}">Show in order</a>
    @else
      <a class="end" href="${Address.run(run.id()).toString()}">Show the slowest first</a>
    @endif
  </div>
  <div id="steps" class="card">
    @for(StepStore.Numbered numbered : page.steps().items())
      !{var step = numbered.step();}
      !{gg.jte.Content line = @`
        <span class="dim place">${numbered.position()}</span>
        <span class="what">${step.step()} <span class="dim">${step.target()}</span></span>
        <span class="number dim">${Plural.count(step.affected(), "row")}</span>
        <span class="number took">${Display.millis(step.millis())}</span>
      `;}
      @if(step.statement() == null)
        <div id="step-${numbered.position()}" class="step"><div>${line}</div></div>
      @else
        <details id="step-${numbered.position()}" class="step"><summary>${line}</summary><pre tabindex="0">${dev.pannier.error.Secrets.hide(step.statement())}</pre></details>
      @endif
    @else
      <p class="empty">No step has ended${run.status() == RunStatus.RUNNING ? " yet" : ""}.</p>
    @endfor
  </div>
  @template.pager(frame, page.steps(), "steps")
`)
